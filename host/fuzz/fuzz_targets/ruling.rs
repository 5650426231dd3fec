#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| (boardbench::fuzz::RULING.run)(bytes));
