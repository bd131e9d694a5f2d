//! Friends and letters.

use super::*;
use crate::messenger::{MARKUP, befriend, citizen, write};

#[tokio::test]
async fn a_token_lists_friends_and_letters_and_removes_a_letter() {
    let home = home_with_admin();
    let server = home.serve(&[]);
    let client = Client::new(&server, &new_token(&home, &["forum"]));
    let mut ann = citizen(&home, &server, "Ann", Dialect::Classic).await;
    let mut bob = citizen(&home, &server, "Bob", Dialect::Extended).await;
    befriend(&mut ann, &mut bob).await;
    write(&mut ann, "Bob", MARKUP).await;
    assert_eq!(
        client.get("/characters/ann/friends"),
        json!({"friends": ["Bob"], "asked": [], "asked_by": []})
    );

    let letter = client.get("/accounts/bob/letters")["received"][0].clone();
    assert_eq!([&letter["from"], &letter["to"], &letter["text"]], ["Ann", "Bob", MARKUP]);
    assert_eq!(client.get("/accounts/ann/letters"), json!({"received": [], "sent": [letter]}));
    let removal = format!("DELETE /letters/{}", letter["id"].as_str().unwrap());
    assert_eq!(
        client.send(&removal, Value::Null),
        (200, json!({"done": "Removed a letter from Ann to Bob."}))
    );
    assert_refused(client.send(&removal, Value::Null), 404, "no letter");
    assert!(admin(&server).get("/log?who=(token%20forum)").1.contains("Looked at the letters of bob."));
}
