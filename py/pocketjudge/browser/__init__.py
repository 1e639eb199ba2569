"""The driver behind the page: it answers the requests of the Python worker."""
