"""What the tests share: scenes, slow reference rules, soaks and a toy game."""
