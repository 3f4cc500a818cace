use std::fs;

use relsieve_instances::save;

#[test]
fn only_what_was_saved_and_not_edited_is_replaced() {
    for (name, first, second) in
        [("a.csv", "1,2\n", "3,4\n"), ("a.svg", "<svg>1</svg>\n", "<svg>2</svg>\n")]
    {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        let put = |text: &str| save(&[(path.clone(), text.into())], &[]);
        put(first).unwrap();
        put(second).unwrap();
        let saved = fs::read_to_string(&path).unwrap();
        assert!(saved.starts_with(second.trim_end_matches("</svg>\n")));
        let edited = saved.replacen(['2', '4'], "9", 1);
        fs::write(&path, &edited).unwrap();
        assert!(put(first).unwrap_err().to_string().contains("edited"));
        assert_eq!(fs::read_to_string(&path).unwrap(), edited);
    }
}

#[test]
fn one_file_in_the_way_stops_all() {
    let folder = tempfile::tempdir().unwrap();
    let [new, own] = ["tables.tex", "macros.tex"].map(|name| folder.path().join(name));
    fs::write(&own, "mine").unwrap();
    let error = save(&[(new.clone(), "a".into()), (own.clone(), "b".into())], &[]).unwrap_err();
    assert_eq!((error.path, new.exists()), (own, false));
}

#[test]
fn an_input_is_kept_under_any_spelling_even_if_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("runs.csv");
    save(&[(path.clone(), "a".into())], &[]).unwrap();
    let error = save(&[(path.clone(), "b".into())], &[&folder.path().join("./runs.csv")]);
    assert!(error.unwrap_err().to_string().contains("an input"));
    assert_eq!(fs::read_to_string(path).unwrap(), "a");
}
