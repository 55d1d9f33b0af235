"""The taste network: named traits of films, and a taste for each trait and person."""
