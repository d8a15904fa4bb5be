use prompt_runtime::prompt;

prompt! {
    struct Parcels;
    context: { count: u32 } => "{% if count = 1 %}One parcel.{% endif %}",
}

fn main() {
    Parcels.render(&ParcelsContext { count: 1 });
}
