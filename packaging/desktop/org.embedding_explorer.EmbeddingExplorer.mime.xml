<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-embedding-explorer-project">
    <comment>Embedding Explorer project</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.explorer"/>
  </mime-type>
  <mime-type type="text/x-word-vectors">
    <comment>Word vectors</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.vec"/>
  </mime-type>
</mime-info>
