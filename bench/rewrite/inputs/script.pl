use strict;
use warnings;

my %count;
while (<>) { $count{lc $1}++ while /\b(\w{4,}?)(?:s|ed)?\b/g }
my @top = (sort { $count{$b} <=> $count{$a} or $a cmp $b } keys %count)[0 .. 19];
printf "%-14s %3d %s\n", $_, $count{$_}, unpack 'H*', pack 'nA3', $count{$_}, scalar reverse for @top;

package Noisy { use overload '""' => sub { "noisy $_[0][0]" }; sub DESTROY { print "left $_[0]\n" } }
for my $depth (1 .. 3) {
	eval { my $noisy = bless [$depth], 'Noisy'; my @never = sort { die "in sort $depth\n" } 1, 2; 1 } or warn $@;
}
local $SIG{USR1} = sub { print "caught\n" };
kill USR1 => $$;
open my $out, '>:utf8', 'written' or die $!;
print $out map { uc(chr 0x3b0 + $_) . sqrt($_) . "\n" } 1 .. 9;
die 'the end';
