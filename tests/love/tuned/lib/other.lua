local THEIRS = 1
return THEIRS
