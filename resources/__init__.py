"""Icons, styles and the sample, installed as `explorer.resources`."""
