$| = 1;
<STDIN> for 1 .. 5;
print "F\n";
my $moved = <STDIN>;
print $moved == 1 ? "..\n" : ".X\n";
