use std::fs;
use std::io::{Read, Write};

use relsieve_instances::{
    Content, ErrorKind, Format, Instance, MAX_BYTES, Options, list, list_bytes,
};
use relsieve_sudoku::Encoding;
use relsieve_testkit::{corpus, solutions};

use crate::{DLX, MINES, SUDOKU, XCSP, only};

fn format_of(instance: &Instance) -> Format {
    match instance.content().unwrap() {
        Content::Network(_) => Format::Xcsp,
        Content::Sudoku(_) => Format::Sudoku,
        Content::Mines(_) => Format::Mines,
        Content::Cover(_) => Format::Dlx,
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// `XCSP` as `xz`, `xz --format=lzma`, `bzip2` and `gzip` compress it.
pub const COMPRESSED: [&[u8]; 4] = [
    include_bytes!("samples/one-of-three.xml.xz"),
    include_bytes!("samples/one-of-three.xml.lzma"),
    include_bytes!("samples/one-of-three.xml.bz2"),
    include_bytes!("samples/one-of-three.xml.gz"),
];

#[test]
fn the_content_settles_the_format_whatever_the_name() {
    let ruled = SUDOKU.parse::<relsieve_sudoku::Puzzle>().unwrap().grid();
    let commented = format!("| {SUDOKU}\none two\none\ntwo\n");
    for (text, format) in [
        (XCSP, Format::Xcsp),
        (SUDOKU, Format::Sudoku),
        (&ruled, Format::Sudoku),
        (MINES, Format::Mines),
        (DLX, Format::Dlx),
        (&commented, Format::Dlx),
    ] {
        let utf16: Vec<u8> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for bytes in [text.as_bytes(), windows.as_bytes(), &utf16, &gzip(text.as_bytes())] {
            let listed = list_bytes("misleading.xml", bytes, &Options::default()).unwrap();
            assert_eq!(format_of(&listed[0]), format, "{text}");
        }
    }
    let error = list_bytes("notes", b"Dear reader,\nhello.", &Options::default()).unwrap_err();
    assert!(error.kind == ErrorKind::Unrecognised && error.cause.contains("--input-format"));
}

#[test]
fn compressed_files_are_read_whole_or_not_at_all() {
    for bytes in COMPRESSED {
        assert_eq!(solutions(&only(bytes).model().unwrap()), [[0, 0, 1], [0, 1, 0], [1, 0, 0]]);
        for length in 0..bytes.len() {
            let listed = list_bytes("cut", &bytes[..length], &Options::default());
            assert!(listed.and_then(|listed| listed[0].model()).is_err(), "{length} bytes");
        }
    }
    let (first, second) = XCSP.as_bytes().split_at(100);
    assert!(only([gzip(first), gzip(second)].concat()).model().is_ok());
}

#[test]
fn decompression_stops_at_its_limit() {
    let bomb = gzip(&vec![b' '; 1 << 20]).repeat((MAX_BYTES >> 20) + 1);
    assert_eq!(
        list_bytes("bomb", &bomb, &Options::default()).unwrap_err().kind,
        ErrorKind::TooLarge
    );
}

#[test]
fn a_bad_puzzle_fails_alone() {
    let text = format!("{SUDOKU}\n{}\n{SUDOKU}\n", &SUDOKU[1..]);
    let listed =
        list_bytes("sets/few.txt.gz", &gzip(text.as_bytes()), &Options::default()).unwrap();
    assert_eq!((listed[2].name.as_str(), listed[2].family.as_str()), ("sets/few.txt.gz#3", "few"));
    assert!(listed[0].model().is_ok() && listed[2].model().is_ok());
    assert!(listed[1].model().unwrap_err().to_string().starts_with("sets/few.txt.gz: line 2: "));
}

#[test]
fn a_hash_follows_the_content_and_the_options_that_matter() {
    let hash = |name: &str, text: &str, options: Options| {
        list_bytes(name, text.as_bytes(), &options).unwrap()[0].hash().unwrap()
    };
    let plain = Options::default();
    let (binary, trusting) =
        (Options { model: Encoding::Binary, ..plain }, Options { trust_flags: true, ..plain });
    assert_eq!(hash("a", SUDOKU, plain), hash("b", &SUDOKU.replace('.', "0"), trusting));
    assert_ne!(hash("a", SUDOKU, plain), hash("a", &SUDOKU.replacen('8', ".", 1), plain));
    assert_ne!(hash("a", SUDOKU, plain), hash("a", SUDOKU, binary));
    assert_eq!(hash("a", MINES, plain), hash("a", MINES, binary));
    assert_ne!(hash("a", MINES, plain), hash("a", MINES, trusting));
}

#[test]
fn a_folder_is_listed_in_order_and_an_instance_loads_later() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("deep")).unwrap();
    let unsupported = XCSP.replace("extension", "circuit");
    for (name, text) in [
        ("b.mine", MINES),
        ("deep/a.xml", XCSP),
        ("a.xml", &unsupported),
        (".old", XCSP),
        ("README", "Hi."),
    ] {
        fs::write(path(name), text).unwrap();
    }
    let listing = list(folder.path(), &Options::default()).unwrap();
    assert_eq!(listing.skipped, [path("README")]);
    let sent = serde_json::to_string(&listing.instances).unwrap();
    let [circuit, mines, table]: [Instance; 3] = serde_json::from_str(&sent).unwrap();
    assert!(circuit.model().unwrap_err().is_unsupported());
    assert_eq!(format_of(&mines), Format::Mines);
    assert_eq!((table.family.as_str(), table.model().unwrap().variables().len()), ("deep", 3));
    assert_eq!(table.hash(), only(XCSP).hash());

    fs::write(path("deep/a.xml"), XCSP.replace("0 1", "0..2")).unwrap();
    assert!(table.model().unwrap_err().cause.contains("changed"));
}

#[test]
fn a_stream_is_decompressed_and_loses_its_byte_order_mark() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, gzip("\u{feff}text".as_bytes())).unwrap();
    let mut text = String::new();
    relsieve_instances::open(file.path()).unwrap().read_to_string(&mut text).unwrap();
    assert_eq!([text, relsieve_instances::read_text(file.path()).unwrap()], ["text"; 2]);
}

#[test]
fn every_sample_of_the_corpus_is_recognised() {
    for (part, format) in [
        ("sudoku/formats", Format::Sudoku),
        ("sudoku/large", Format::Sudoku),
        ("mines/unl", Format::Mines),
        ("cover", Format::Dlx),
    ] {
        let Some(folder) = corpus(part) else { return };
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let listed = list_bytes("nameless", &fs::read(&path).unwrap(), &Options::default());
            let expected = (!path.ends_with("expected.tsv")).then_some(format);
            assert_eq!(listed.ok().map(|listed| format_of(&listed[0])), expected, "{path:?}");
        }
    }
}
