use relsieve_dragnet::{Channel, Contacts, Date, DateError, Named};

use crate::{chains, query};

fn dated() -> Contacts {
    Contacts::new(Some(Date::MIN..=Date::MAX))
}

#[test]
fn every_export_of_a_log_gives_the_same_chain() {
    let people = ["Ada", "李 明", "Zoë"].map(String::from).to_vec();
    let expected = [(people, ["2025-03-02", "2025-03-14"].map(String::from).to_vec())];
    for log in [
        "Ada,李 明,2.3.2025\n李 明,Zoë,14.3.2025",
        "\tcaller\tcallee\tdate\r\n0\tAda\t李 明\t2.3.2025\r\n1\t李 明\tZoë\t14.3.2025\r\n",
        "sep=;\nWer;Wen;Wann\nAda;李 明;02.03.2025\n;;\n\n李 明;Zoë;14.03.2025\n",
        "Sent To,Sent By,Date\n李 明,Ada,2nd March 2025\nZoë,李 明,\"Fri, 14 Mar 2025\"",
        "Exported,2025-04-01,by hand\nreceived_by,SenderName,Sender ID,Day\n李 明,Ada,7,2.3.2025\nZoë,李 明,8,14.3.2025",
        "from,to,date,text\nAda,李 明,2.3.2025,\"two\nlines, or so\"\n李 明,Zoë,14.3.2025,ok",
        "7,Ada,李 明,2025-03-02\n3,李 明,Zoë,2025-03-14",
        "Texts, March 2025\n\nDate,To,From\n2025-03-02T00:00:00Z,李 明,Ada\n2025/3/14 0:00,Zoë,李 明",
        "\"to\",\"from\",\"date\"\n\"1\",\"李 明\",\"Ada\",20250302\n\"2\",\"Zoë\",\"李 明\",20250314",
        "Ada ; 李 明 ; 02/03/2025 ; 61\n李\u{a0} 明 ; Zoë ; 14/03/2025 ; 5",
        "Ada,李 明,3/2/2025,\n# a remark\n李 明,Zoë,3/14/2025,",
        "from,to,date\nAda,李 明,2-Mar-2025\nfrom,to,date\n李 明,Zoë,\"March 14, 2025\"",
        "Ada,李 明,2.3.2025\r李 明,Zoë,14.3.2025\r李 明,ZOE\u{308},14.3.2025",
    ] {
        let mut contacts = dated();
        assert_eq!(contacts.read(Channel::Text, log), Ok(None), "{log}");
        let query = query(&contacts, &["ada"], Some("Zoë"), None);
        assert_eq!(chains(&contacts, &query), expected, "{log}");
    }
}

#[test]
fn names_may_hold_commas_or_be_numbers_and_dates_may_be_absent() {
    for (log, from, to) in [
        ("Quill, Ada;Oake, Bram;2.3.2025", "Quill, Ada", "Oake, Bram"),
        ("\"Quill, Ada\",\"Oake; Bram\",2.3.2025", "Quill, Ada", "Oake; Bram"),
        ("20250101,5550102,2.3.2025", "20250101", "5550102"),
        ("0,5550101,5550102,2.3.2025\n1,5550103,5550102,2.3.2025", "5550101", "5550102"),
        ("receiver\tsender\nBo\tAda", "Ada", "Bo"),
        ("Ada,Bo,unknown\nBo,Bo,2.1.2020", "Ada", "Bo"),
        ("Ada,Bo", "Ada", "Bo"),
        ("Ada,Bo,02/03/2025", "Ada", "Bo"),
    ] {
        let mut contacts = Contacts::new(None);
        contacts.read(Channel::Text, log).unwrap();
        let found = chains(&contacts, &query(&contacts, &[from], None, None));
        assert_eq!(found, [(vec![from.to_owned(), to.to_owned()], Vec::new())], "{log}");
    }
}

#[test]
fn a_bad_log_gets_its_line_and_cause() {
    for (log, line, cause) in [
        ("a,b,02/03/2025\nb,c,04/03/2025", 1, "ambiguous"),
        ("a,b,13/03/2025\nb,c,03/13/2025\nc,d,02/03/2025", 3, "ambiguous"),
        ("a,b,2.3.25", 1, "year is short"),
        ("a,b,2.3.2025\r\n\r\nb,c,2.13.2025\r\n", 3, "not a date"),
        ("a,b,32.3.2025\nb,c,2.3.2025", 1, "not a date"),
        ("a,b,2.3.2025\nb,c,", 2, "date is missing"),
        ("a,b\nb,c", 1, "date is missing"),
        ("a,b,2.3.2025\nb,,2.3.2025", 2, "receiver is missing"),
        ("from,to,date\na,b,2.3.2025\na,b,2.3.2025\na,b,c,2.3.2025", 4, "expected 3 cells"),
        ("a,b,2.3.2025\nb,\"c,2.3.2025\nc,d,2.3.2025", 2, "quotation mark"),
        ("a,b,c,2.3.2025", 1, "which columns"),
        ("0,a,2.3.2025\n1,b,2.3.2025\n2,c,2.3.2025", 1, "which columns"),
        ("X,Y,Z\na,b,2.3.2025", 1, "neither a known header"),
        ("From,Other,Date\na,b,2.3.2025", 1, "neither a known header"),
        ("Name,Contact\na,b", 1, "neither a known header"),
        ("From,To,To,Date\na,b,c,2.3.2025", 1, "which columns"),
        ("a,b,2.3.2025\nfrom,to,date\nb,c,2.3.2025", 1, "above the header"),
        ("a;b;2.3.2025\nb,c,2.3.2025\nb,d,2.3.2025", 1, "other separators"),
        ("from,to,date\na,b,2.3.2025\nto,from,date\nb,c,2.3.2025", 3, "another header"),
        ("from,to,date,text\na,b,2.3.2025,\"hi\nb,c,2.3.2025,ok", 2, "quotation mark"),
        ("a,M\u{fffd}ller,2.3.2025", 1, "UTF-8"),
        ("a,b,2.3.2025 25:00", 1, "not a time of day"),
        ("a,b,2.3.2025,12:30", 1, "--time-column"),
        ("a,b,2.3.2025,3.3.2025", 1, "--date-column"),
        ("\nAda Bo 2.3.2025", 2, "separated by"),
    ] {
        let error = dated().read(Channel::Call, log).expect_err(log);
        assert!(error.line == line && error.cause.contains(cause), "{log}: {error}");
    }
    assert!(matches!("01/02/2025".parse::<Date>(), Err(DateError::Ambiguous(_))));
}

/// The dates of the chains from `a` to `c`.
fn dates_in(mut contacts: Contacts, log: &str) -> Vec<String> {
    contacts.read(Channel::Text, log).expect(log);
    let found = chains(&contacts, &query(&contacts, &["a"], Some("c"), None));
    found.into_iter().flat_map(|chain| chain.1).collect()
}

#[test]
fn a_time_of_day_orders_the_links_of_one_day() {
    for (template, early, late) in [
        ("a,b,3.3.2025 FIRST\nb,c,3.3.2025 SECOND", "9:00", "15:00"),
        ("a,b,3.3.2025,FIRST\nb,c,3.3.2025,SECOND", "9:00 AM", "3:00\u{202f}p.m."),
        ("from,to,date,time\na,b,3.3.2025,FIRST\nb,c,3.3.2025,SECOND", "09:00", "15:00 Uhr"),
        (
            "from,to,duration,day,start\na,b,0:10,3.3.2025,FIRST\nb,c,0:05,3.3.2025,SECOND",
            "9:00",
            "15:00",
        ),
        ("from,to,time\na,b,FIRST\nb,c,SECOND", "2025-03-03T09:00+01:00", "2025-03-04T01:00+11:00"),
    ] {
        let log = |first, second| template.replace("FIRST", first).replace("SECOND", second);
        assert_eq!(dates_in(dated(), &log(early, late)), ["2025-03-03 09:00", "2025-03-03 15:00"]);
        assert_eq!(dates_in(dated(), &log(late, early)), [""; 0], "{template}");
    }
    let midnight = "a,b,28.2.2025 11:59:58.5 pm UTC\nb,c,28.2.2025 7:05 pm EST";
    assert_eq!(dates_in(dated(), midnight), ["2025-02-28 23:59:58.500", "2025-03-01 00:05"]);
}

#[test]
fn columns_can_be_named_by_title_or_by_number() {
    let log = "Ear,Mouth,Date,Billed,Clock\nb,a,2.3.2025,9.3.2025,8:00\nc,b,3.3.2025,8.3.2025,9:00";
    for names in [["mouth", "EAR", "date", "Clock"], ["2", "1", "3", "5"]] {
        let [sender, receiver, date, time] = names.map(|name| vec![name.parse().unwrap()]);
        let contacts = dated().with_columns(Named { sender, receiver, date, time });
        assert_eq!(dates_in(contacts, log), ["2025-03-02 08:00", "2025-03-03 09:00"]);
    }
}

#[test]
fn any_damaged_log_is_read_or_gets_one_of_its_lines() {
    let logs = [
        "from,to,date,time\na,b,3.3.2025,9:00 pm\nb,c,1.1.0000,0:00+14",
        "1,a,b,2025-12-31T23:00:01.5-09:30\n2,b,c,3rd May 2025 1:00Z",
    ];
    let mut random = relsieve_testkit::Random::new(1);
    for round in 0..10_000 {
        let mut log: Vec<_> = logs[round % 2].split_inclusive(|_| true).collect();
        for _ in 0..random.count(1..=3) {
            let at = random.count(0..=log.len() - 1);
            log[at] =
                random.pick(&["", ",", "\n", "\"", ":", ".", "-", "+", "99", "0", "é", " ", "#"]);
        }
        let log = log.concat();
        let line = dated().read(Channel::Text, &log).err().map_or(1, |error| error.line);
        assert!((1..=log.split('\n').count()).contains(&line), "{log}");
    }
}

#[test]
fn an_empty_log_has_no_one_in_it() {
    for log in ["", "\n\n", "caller,callee,date\n"] {
        let mut contacts = dated();
        assert_eq!(contacts.read(Channel::Call, log), Ok(None));
        assert_eq!(contacts.nearest("caller"), None);
    }
}

#[test]
fn a_day_that_its_month_lacks_is_kept_in_order_and_reported() {
    let mut contacts = dated();
    let log = "a,b,29.2.2024\r\nb,c,31.2.2024\r\n\r\nc,d,1.3.2024\r\nc,e,30.2.2024\r\n";
    let odd = contacts.read(Channel::Text, log).unwrap().unwrap();
    assert_eq!(odd.lines, [2, 5]);
    let found = chains(&contacts, &query(&contacts, &["a"], None, None));
    let ends: Vec<_> = found.iter().map(|chain| chain.0.last().unwrap()).collect();
    assert_eq!(ends, ["b", "c", "d"]);
    assert_eq!(found[1].1, ["2024-02-29", "2024-02-31"]);
}

#[test]
fn the_nearest_name_allows_for_typos_and_order() {
    let mut contacts = dated();
    contacts.read(Channel::Call, "Quill Ada,Adam Quint,1.1.2025").unwrap();
    assert_eq!(contacts.find("Ada Quill"), None);
    assert_eq!(contacts.nearest("Ada Quill"), Some("Quill Ada"));
    assert_eq!(contacts.nearest("Adam Qiunt"), Some("Adam Quint"));
}
