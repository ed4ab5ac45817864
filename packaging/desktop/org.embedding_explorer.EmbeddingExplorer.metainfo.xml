<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.embedding_explorer.EmbeddingExplorer</id>
  <name>Embedding Explorer</name>
  <summary>Look inside embeddings</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>MIT AND CC-BY-SA-3.0</project_license>
  <description>
    <p>
      Drop in a vector file, or texts, photos or an event log to make vectors from. See every point on a map, click a
      word for its neighbours, work out analogies, judge quality and bias, and watch one step of training move the vectors.
    </p>
  </description>
  <launchable type="desktop-id">org.embedding_explorer.EmbeddingExplorer.desktop</launchable>
  <provides>
    <binary>embedding-explorer</binary>
    <mediatype>application/x-embedding-explorer-project</mediatype>
    <mediatype>text/x-word-vectors</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
