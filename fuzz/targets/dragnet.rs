//! Any text is an error or a log, with and without dates.
#![no_main]

use relsieve_dragnet::{Channel, Contacts, Date};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let date = |text: &str| text.parse::<Date>().unwrap();
    for window in [None, Some(date("2000-01-01")..=date("2099-12-31"))] {
        let mut contacts = Contacts::new(window);
        if contacts.read(Channel::Call, text).is_ok() {
            contacts.nearest("Ada Quill");
        }
    }
});
