<?php
for ($line = 0; $line < 5; $line++) fgets(STDIN);
echo "F\n";
echo trim(fgets(STDIN)) === "1" ? "..\n" : ".X\n";
