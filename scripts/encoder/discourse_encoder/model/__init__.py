"""A paragraph encoder, a document layer over EDU vectors, and one head per decision."""
