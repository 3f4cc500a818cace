use relsieve_model::{Automaton, Domain, Polarity, Relation, Rule, STAR, Transition, Value};

#[test]
fn a_domain_is_a_sorted_set() {
    let domain = Domain::from([5, -3, 0, 5, 1, Value::MAX]);
    assert_eq!(domain.values(), [-3, 0, 1, 5, Value::MAX]);
    for value in (-6..8).chain([Value::MIN, Value::MAX - 1, Value::MAX]) {
        let position = domain.values().iter().position(|&other| other == value);
        assert_eq!(domain.index_of(value), position, "{value}");
    }
    assert!(Domain::from([]).is_empty() && !Domain::from([]).contains(0));
}

#[test]
fn a_star_matches_any_value_in_either_polarity() {
    let rows = [[1, STAR], [2, 3]];
    for (tuple, matches) in [([1, -9], true), ([2, 3], true), ([2, 4], false), ([3, 1], false)] {
        assert_eq!(Relation::allowed(rows).allows(&tuple), matches);
        assert_eq!(Relation::forbidden(rows).allows(&tuple), !matches);
    }
    assert!(!Relation::allowed::<1>([]).allows(&[0]));
    assert!(Relation::forbidden::<1>([]).allows(&[0]));
}

#[test]
#[should_panic(expected = "rows must have 2 cells")]
fn rows_must_be_whole() {
    Relation::new(Polarity::Allowed, 2, vec![1, 2, 3]);
}

#[test]
fn only_exceptions_may_repeat() {
    let rule = Rule::AllDifferent { except: vec![0, 9] };
    assert!(rule.allows(&[0, 1, 0, 9, 9, 2]) && rule.allows(&[]));
    assert!(!rule.allows(&[1, 0, 2, 1]));
}

#[test]
fn an_automaton_may_guess() {
    // Accepts the words over {0, 1} whose last letter but one is 1.
    let moves = [(1, 0, 2), (0, 1, 1), (0, 0, 0), (1, 1, 2), (0, 1, 0)];
    let moves = moves.map(|(from, value, to)| Transition { from, value, to });
    let automaton = Automaton::new(0, vec![2], moves.to_vec());
    for length in 0..6 {
        for bits in 0..1 << length {
            let word: Vec<_> = (0..length).rev().map(|i| bits >> i & 1).collect();
            assert_eq!(automaton.accepts(&word), bits & 2 != 0, "{word:?}");
        }
    }
    assert!(!automaton.accepts(&[1, 7]));
}
