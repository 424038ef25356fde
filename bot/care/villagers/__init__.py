"""What a villager hears from us besides the dialogue: the question of the village, and the check-in."""
