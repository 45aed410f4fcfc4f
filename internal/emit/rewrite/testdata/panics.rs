use std::hint::black_box;
use std::panic::{catch_unwind, resume_unwind, set_hook};

struct Guard(usize);

impl Drop for Guard {
    fn drop(&mut self) {
        print!("~{} ", self.0);
    }
}

#[no_mangle]
#[inline(never)]
fn moved_panic(n: usize) -> usize {
    let _guard = Guard(1);
    match n % 7 {
        0 => black_box(n) + 1,
        1 => panic!("one"),
        2 => black_box(n) * 5,
        3 => black_box([1, 2])[n],
        4 => 100 / black_box(n % 7 - 4),
        5 => resume_unwind(Box::new(n)),
        _ => black_box(None::<usize>).unwrap_or(9),
    }
}

#[no_mangle]
#[inline(never)]
fn moved_cleanup(n: usize) -> usize {
    let guards: Vec<Guard> = (2..4 + n % 2).map(Guard).collect();
    guards.iter().map(|guard| guard.0 + moved_panic(n)).sum()
}

#[no_mangle]
#[inline(never)]
fn moved_catch(n: usize) -> usize {
    catch_unwind(|| moved_cleanup(n)).unwrap_or_else(|payload| payload.downcast_ref().copied().unwrap_or(99))
}

// A panic may not leave it.
#[no_mangle]
#[inline(never)]
extern "C" fn moved_abort(n: usize) -> usize {
    moved_panic(n) + 1
}

fn main() {
    let count: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    set_hook(Box::new(|info| println!("{info}")));
    for n in 0..count {
        println!("{}", moved_catch(n));
        println!("{:?}", std::thread::spawn(move || moved_cleanup(n)).join().ok());
    }
    println!("{}", moved_abort(usize::from(count > 3)));
}
