"""The main job, on a Space: what is near a text, and why."""
