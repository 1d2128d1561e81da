"""One thin main for each script; the only place where an error becomes an exit status."""
