use serde_json::{Value as Json, json};

use crate::support::Folder;

fn framed(messages: &[Json]) -> String {
    let frame = |message: &Json| {
        let mut message = message.clone();
        message["jsonrpc"] = "2.0".into();
        format!("Content-Length: {}\r\n\r\n{message}", message.to_string().len())
    };
    messages.iter().map(frame).collect()
}

#[test]
fn it_answers_each_request_and_ends_when_told() {
    let input = framed(&[
        json!({ "id": 1, "method": "initialize", "params": { "capabilities": {} } }),
        json!({ "id": 2, "method": "no/such" }),
        json!({ "id": 3, "method": "shutdown" }),
        json!({ "method": "exit" }),
    ]);
    let ended = Folder::empty().run("lsp --stdio", input);
    let bodies = ended.out.split("Content-Length").filter_map(|frame| frame.split_once("\r\n\r\n"));
    let answers: Vec<Json> = bodies.map(|(_, body)| serde_json::from_str(body).unwrap()).collect();
    assert_eq!((ended.status, answers.len()), (0, 3));
    assert_eq!(answers[0]["result"]["capabilities"]["hoverProvider"], true);
    assert_eq!(answers[1]["error"]["code"], -32601);
    assert_eq!(answers[2]["id"], 3);
}

#[test]
fn it_ends_when_the_editor_is_gone_or_speaks_nonsense() {
    for input in ["", "hello\n", "Content-Length: 5\r\n\r\n{{{{{"] {
        assert_eq!(Folder::empty().run("lsp", input).status, 1, "{input:?}");
    }
}
