"""Files of other programs, in and out. Every format, built in or a plugin's, is a `Format`."""
