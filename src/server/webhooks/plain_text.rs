//! Making words show in Discord as they were written. Any of them may be a player's.

/// Discord takes 2,000 characters in one message. Lengths here are in UTF-16 units, which is never less than its count.
pub(super) const LONGEST_MESSAGE: usize = 2000;
/// It shows as nothing, but keeps a mention, a link or an emoji's name from being recognised.
const BREAK: char = '\u{200B}';
const ELLIPSIS: char = '…';

pub(super) fn length(words: &str) -> usize {
    words.encode_utf16().count()
}

/// Whether the character begins a new line, or turns the direction of the words after it.
fn is_layout(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Returns one line without markdown, mentions or links, which is cut if it does not fit into a message.
pub(super) fn escape(words: &str) -> String {
    let is_blank = |letter: char| letter.is_whitespace() || is_layout(letter);
    let mut letters = words.trim_matches(is_blank).chars().peekable();
    let mut line = String::new();
    let mut used = 0;
    // Headings and lists begin a line with `#`, `-`, `+` or a number with a full stop.
    let mut is_at_start = true;
    while let Some(letter) = letters.next() {
        let next = letters.peek().copied().unwrap_or(' ');
        let before = line.len();
        match letter {
            _ if is_layout(letter) => line.push(' '),
            '\\' | '*' | '_' | '~' | '`' | '|' | '[' | ']' | '<' | '>' => line.extend(['\\', letter]),
            '#' | '-' | '+' | '.' if is_at_start => line.extend(['\\', letter]),
            '@' => line.extend([letter, BREAK]),
            '.' | ':' if next == '/' || next.is_alphabetic() => line.extend([letter, BREAK]),
            _ => line.push(letter),
        }
        is_at_start &= letter.is_ascii_digit();
        used += length(&line[before..]);
        if used >= LONGEST_MESSAGE {
            line.truncate(before);
            line.push(ELLIPSIS);
            break;
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_news_stays_as_it_is() {
        let news = "Raid 1, Friday's fortress, is on 2027-01-08 at 20:30 (by Ann). Água +9!";
        assert_eq!(escape(news), news);
    }

    #[test]
    fn a_players_words_become_no_markdown_mention_or_link() {
        for (typed, shown) in [
            ("**a** _b_ ~~c~~ `d` ||e|| \\", r"\*\*a\*\* \_b\_ \~\~c\~\~ \`d\` \|\|e\|\| \\"),
            ("@everyone <@&12> <#3>", r"@^everyone \<@^&12\> \<#3\>"),
            ("[win](https://a.test/x) b.test/y :smile:", r"\[win\](https:^//a.^test/x) b.^test/y :^smile:"),
            (" # big\n> quote\u{202E}", r"\# big \> quote"),
            ("-# small", r"\-# small"),
            ("12. item", r"12\. item"),
        ] {
            assert_eq!(escape(typed).replace(BREAK, "^"), shown);
        }
    }

    #[test]
    fn a_long_line_is_cut_between_whole_characters() {
        for (letter, shown) in [("a", "a"), ("*", r"\*"), ("🐉", "🐉")] {
            let line = escape(&letter.repeat(5000));
            assert!((LONGEST_MESSAGE - 1..=LONGEST_MESSAGE).contains(&length(&line)), "{letter}");
            assert_eq!(line.replace(shown, ""), "…");
        }
    }
}
