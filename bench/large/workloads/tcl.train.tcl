# A warehouse: orders are written as text, parsed again, booked against stock, and summed up.
set seed 7
proc draw {n} {
    global seed
    set seed [expr {($seed * 1103515245 + 12345) % 2147483648}]
    expr {($seed >> 8) % $n}
}

oo::class create Warehouse {
    variable stock log
    constructor {items} {
        set log {}
        foreach item $items { dict set stock $item [expr {50 + [draw 200]}] }
    }
    method take {item count} {
        if {[dict get $stock $item] < $count} { throw {STOCK SHORT} "only [dict get $stock $item] of $item" }
        dict incr stock $item -$count
        lappend log [list take $item $count]
    }
    method refill {item} { dict incr stock $item 120; lappend log [list refill $item 120] }
    method moves {} { llength $log }
}

namespace eval text {
    namespace export *
    namespace ensemble create
    proc order {id} {
        set lines [lmap i [lrepeat [expr {1 + [draw 4]}] {}] {
            format "%s*%d@%.2f" [lindex $::items [draw [llength $::items]]] [expr {1 + [draw 9]}] [expr {[draw 5000] / 100.0}]
        }]
        return "order $id; customer c[draw 40]; [join $lines {, }]"
    }
    proc parse {line into} {
        upvar 1 $into order
        regexp {^order (\d+); customer (\w+); (.*)$} $line -> order(id) order(customer) rest
        set order(lines) [lmap part [split $rest ,] { scan [string trim $part] {%[a-z]*%d@%f} }]
    }
}

set items {bolt nut washer hinge spring gasket valve rivet clamp dowel}
set warehouse [Warehouse new $items]
for {set id 1} {$id <= 9000} {incr id} {
    array unset order
    text parse [text order $id] order
    foreach line $order(lines) {
        lassign $line item count price
        try {
            $warehouse take $item $count
        } trap {STOCK SHORT} message {
            incr shortages([string toupper [lindex $message end]])
            $warehouse refill $item
        }
        dict lappend spent $order(customer) [expr {$count * $price}]
    }
    if {$id % 500 == 0} {
        set totals [dict map {customer sums} $spent { tcl::mathop::+ {*}$sums }]
        foreach {customer total} [lrange [lsort -stride 2 -index 1 -real -decreasing $totals] 0 5] {
            puts [subst {$id [string map {c customer-} $customer] [format %10.2f $total]}]
        }
        set spent {}
    }
}
foreach item [lsort [array names shortages]] { puts "$item $shortages($item)" }
puts [$warehouse moves]
