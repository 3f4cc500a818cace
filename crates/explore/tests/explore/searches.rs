use serde_json::{Value, json};

use crate::{Client, list};

fn tree(client: &Client, scene: &Value, level: &str) -> Value {
    client.ask(
        json!({ "action": "tree", "scene": scene, "level": level, "order": "lex", "all": true }),
    )
}

#[test]
fn a_stronger_level_has_the_smaller_tree() {
    let client = Client::patient();
    let scene = client.example("Four pigeons, three holes");
    // gac must fix two pigeons to fail: 3 x 2 leaves. Three tables see it once one is fixed.
    for (level, failures) in [("gac", 6), ("r1:3", 3), ("singleton:sac", 1)] {
        let tree = tree(&client, &scene, level);
        let nodes = list(&tree["nodes"]);
        assert_eq!(
            (nodes.len(), &tree["nodeCount"]),
            (2 * failures - 1, &json!(nodes.len())),
            "{level}"
        );
        for (at, node) in nodes.iter().enumerate() {
            let children = nodes.iter().filter(|other| other["parent"] == at).count();
            assert_eq!(
                children,
                if node["end"] == "failure" { 0 } else { 2 },
                "{level}, node {at}"
            );
        }
    }
}

#[test]
fn each_node_has_its_board() {
    let client = Client::patient();
    for title in ["Four pigeons, three holes", "A map to colour"] {
        let scene = client.example(title);
        let tree = tree(&client, &scene, "gac");
        for node in list(&tree["nodes"]) {
            let parent =
                |node: &&Value| node["parent"].as_u64().map(|at| &tree["nodes"][at as usize]);
            let up = std::iter::successors(Some(node), parent).map(|node| &node["choice"]);
            let mut path: Vec<_> = up.filter(|choice| !choice.is_null()).collect();
            path.reverse();
            let visit = client
                .ask(json!({ "action": "visit", "scene": scene, "level": "gac", "path": path }));
            assert_eq!(visit["failure"].is_object(), node["end"] == "failure", "{node}");
            assert_eq!(
                visit["picture"]["outcome"] == "Solved",
                node["end"] == "solution",
                "{node}"
            );
        }
    }
}
