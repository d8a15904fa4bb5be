use prompt_runtime::prompt;

include!("every_scope.in");
break_every_lint!(deny);
