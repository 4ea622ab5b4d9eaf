"""The seats: what a ruler decides, sees, and cannot know."""
