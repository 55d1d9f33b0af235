"""One class for each section of the manuscript. It raises LeftOut if the study lacks what it shows."""
