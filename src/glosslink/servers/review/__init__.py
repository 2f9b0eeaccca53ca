"""The review page: a local web server, and the files that it serves from `static/`."""
