"""The dealer's page and the wall display. The dealer's page is a shell: all it knows comes from the public API."""
