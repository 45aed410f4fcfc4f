# A wiki: pages are made up, turned into HTML through templates, linked, indexed and searched.
set state 99
proc pick {list} {
    set ::state [expr {($::state * 48271) % 2147483647}]
    lindex $list [expr {$::state % [llength $list]}]
}
set words {trace block edge cache branch layout profile window stack frame return call loop entry cold hot page line jump fetch}

proc sentences {} {
    yield
    while 1 {
        set sentence {}
        for {set n [pick {4 6 9 12}]} {$n > 0} {incr n -1} {
            set word [pick $::words]
            switch -- [pick {plain plain plain plain bold link code}] {
                bold { lappend sentence *$word* }
                link { lappend sentence "\[$word\]" }
                code { lappend sentence <$word> }
                default { lappend sentence $word }
            }
        }
        yield [string totitle [join $sentence]].
    }
}
coroutine sentence sentences

oo::class create Page {
    variable title body links
    constructor {name} {
        set title $name
        set links {}
        foreach kind [list heading text [pick {text item}] item text] { lappend body [list $kind [sentence]] }
    }
    method Inline {text} {
        foreach {- target} [regexp -all -inline {\[(\w+)\]} $text] { dict incr links [string tolower $target] }
        regsub -all {\*(\w+)\*} [string map {< &lt; > &gt;} $text] {<b>\1</b>}
    }
    method html {} {
        set templates {heading {<h1>$title: $text</h1>} text {<p>$text</p>} item {<li>$text</li>}}
        foreach part $body {
            lassign $part kind text
            set text [my Inline $text]
            append html [subst [dict get $templates $kind]] \n
        }
        return $html
    }
    method links {} { return $links }
}

proc index {name html} {
    upvar #0 postings postings
    foreach word [lsort -unique [split [string tolower $html] " \n<>/.:&;\[\]"]] {
        if {[string is alpha -strict $word] && [string length $word] > 3} { lappend postings($word) $name }
    }
}

set ranks {}
for {set n 1} {$n <= 1300} {incr n} {
    set page [Page new [format page%04d $n]]
    set html [$page html]
    index $n $html
    dict for {target count} [$page links] { dict incr ranks $target $count }
    $page destroy
    if {[catch {lsearch -all -integer -exact $postings([pick [linsert $words 0 missing]]) $n} found]} { incr misses }
    if {$n % 100 == 0} {
        binary scan [encoding convertto utf-8 $html] c8 start
        puts "$n [string length $html] $start [lrange [lsort -stride 2 -index 1 -integer $ranks] end-3 end]"
    }
}
puts "[array size postings] words, $misses misses"
