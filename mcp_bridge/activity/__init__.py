"""Records and reports the calls that agents make."""
