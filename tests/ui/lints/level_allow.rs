use prompt_runtime::prompt;

include!("every_scope.in");
break_every_lint!(allow);

compile_error!("only so that this case fails");
