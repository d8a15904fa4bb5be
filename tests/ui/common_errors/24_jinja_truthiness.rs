use prompt_runtime::prompt;

prompt! {
    struct Parcels;
    context: { late: Vec<u32> } => "{% if late %}Some are late.{% endif %}",
}

fn main() {
    Parcels.render(&ParcelsContext { late: vec![12] });
}
