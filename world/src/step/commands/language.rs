//! `/language`.

use super::Outcome;
use crate::actors::Ctx;
use crate::kernel::PlayerId;
use crate::kernel::texts::{Text, Texts};
use crate::plugins::Argument::Optional;
use crate::plugins::{Arguments, Command, PluginError, Registry};
use crate::{screens, text};

pub(super) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    let command = Command::new("language", text!("core.help_language")).takes(&[Optional("CODE")]);
    registry.core_command(command, choose)
}

/// Lists each language's code with its own name.
fn choices(texts: &Texts) -> Text {
    Text::join(texts.all_languages().map(|it| format!("{} ({})", it.language(), it.language_name())), ", ")
}

fn choose(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let account = cx.players[id].character().account;
    let texts = cx.data.texts.in_language(cx.accounts.language_of(account));
    let Some(code) = arguments.optional::<String>()? else {
        let answer = text!("core.language_is", name = texts.language_name(), choices = choices(&texts));
        cx.tell_at_length(id, &answer);
        return Ok(());
    };
    let unknown = || text!("core.no_such_language", choices = choices(&texts));
    let language = texts.find_language(&code).ok_or_else(unknown)?;
    cx.accounts.choose_language(account, language);
    screens::send_menu_again(cx, account);
    cx.tell(id, text!("core.language_set", name = texts.in_language(Some(language)).language_name()));
    cx.confirm_when_saved();
    Ok(())
}
