"""Studies of a whole corpus. They return labelled results and draw nothing."""
