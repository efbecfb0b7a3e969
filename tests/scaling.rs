//! Large easy models grow linearly. The peak is that of the whole process, so there is one test.

#[allow(dead_code, reason = "only the benchmark looks at the time")]
#[path = "../benches/scaling/cases.rs"]
mod cases;

use std::time::Duration;

use cases::{CASES, SIZES};

#[test]
fn ten_times_the_model_takes_about_ten_times_the_nodes_and_memory() {
    for case in &CASES {
        let [small, large] = SIZES.map(|size| case.measure(size, Duration::MAX).unwrap());
        let nodes = [small.nodes, large.nodes];
        let bytes = [small.peak_bytes, large.peak_bytes];
        assert!(nodes[1] <= 12 * nodes[0], "{}: {nodes:?} nodes", case.name);
        // A vector that doubles may be nearly full at one size and half empty at the other.
        assert!(bytes[1] <= 20 * bytes[0], "{}: {bytes:?} bytes", case.name);
        // This counts room that is reserved and never touched, which is about a third.
        assert!(bytes[1] <= 512 << 20, "{}: {bytes:?} bytes", case.name);
    }
}
