//! What the title of a column says that it holds.
//!
//! A title is understood whole or not at all, since one word can turn it round: "Sent To" is the
//! receiver, and "Received From" the sender.

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Sender,
    Receiver,
    Date,
    Time,
    Duration,
}

/// The usual titles of each role, without their [`FILLERS`].
const TITLES: [(Role, &str); 5] = [
    (
        Role::Sender,
        "from,sender,caller,calling,texter,source,src,origin,originator,originating,author,\
         sent by,sent from,called by,called from,texted by,made by,received from,a party,a number,\
         von,wer,absender,anrufer,expéditeur,appelant,remitente,mittente,afzender",
    ),
    (
        Role::Receiver,
        "to,receiver,recipient,callee,called,textee,texted,addressee,target,destination,dest,dst,\
         dialed,dialled,receiving,terminating,sent to,called to,delivered to,received by,b party,\
         b number,an,nach,wen,wem,empfänger,empfaenger,angerufener,destinataire,destinatario,ontvanger",
    ),
    (
        Role::Date,
        "date,day,timestamp,time stamp,datetime,date time,when,sent,sent at,sent on,date sent,\
         sent date,created at,start,started,start date,datum,tag,wann,zeitpunkt,fecha",
    ),
    (Role::Time, "time,time day,hour,start time,time sent,sent time,zeit,uhrzeit,heure,hora"),
    (Role::Duration, "duration,length,end,end time,ended,dauer,durée"),
];

/// Words that change no title's meaning, as in "Caller's phone number".
const FILLERS: &str = "name,number,no,nr,num,id,phone,telephone,msisdn,address,email,person,party,\
                       user,contact,call,text,message,sms,the,of,and,s,utc,local,nummer";

fn lists(list: &str, entry: &str) -> bool {
    list.split(',').any(|listed| listed == entry)
}

/// The words in lower case, whether spaces, marks or capitals set them apart.
fn words(title: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, symbol) in std::iter::once(' ').chain(title.chars()).zip(title.chars()) {
        if before.is_lowercase() && (symbol.is_uppercase() || symbol.is_ascii_digit()) {
            spaced.push(' ');
        }
        spaced.push(if symbol.is_alphanumeric() { symbol } else { ' ' });
    }
    spaced.to_lowercase().split_whitespace().map(str::to_owned).collect()
}

/// The role of a title, and its rank among others of that role: "From" is before "From name",
/// and that before "From number".
pub(crate) fn role(title: &str) -> Option<(Role, u8)> {
    let all = words(title);
    let core: Vec<_> = all.iter().map(String::as_str).filter(|w| !lists(FILLERS, w)).collect();
    let find = |phrase: String| TITLES.iter().find(|(_, titles)| lists(titles, &phrase));
    let rank = if all.iter().any(|word| word == "name") { 1 } else { 2 };
    let exact = find(all.join(" ")).map(|&(role, _)| (role, 0));
    exact.or_else(|| find(core.join(" ")).map(|&(role, _)| (role, rank)))
}

/// Whether a text is made of the words of titles, as "Contact name" is, and so is no one's name.
pub(crate) fn sounds_like_title(text: &str) -> bool {
    let is_known = |word: &String| {
        let mut titles = TITLES.iter().flat_map(|(_, titles)| titles.split([',', ' ']));
        word.len() > 1 && (lists(FILLERS, word) || titles.any(|known| known == word))
    };
    let words = words(text);
    !words.is_empty() && words.iter().all(is_known)
}
