"""One module for each kind of source, so that an edit to one reader rereads only its data sets."""
