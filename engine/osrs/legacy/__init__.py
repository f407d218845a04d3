"""The cache of the "317" era, translated as it is read so that the rest of the code sees an Old School one."""
