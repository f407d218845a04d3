"""Components, entity handles and the stages of a frame."""
