"""Pages, the API and the socket."""
