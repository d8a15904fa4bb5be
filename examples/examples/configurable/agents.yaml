# Each agent's `prompt` changes the built-in one. Try: --agent auditor --explain
agents:
  # Used when no agent is named. The message picks the style.
  default:
    prompt:

  auditor:
    model: large
    prompt:
      prompt_slots:
        role: You audit Rust code for a café's payment service.
        guidelines:
          - Name the file and line of each finding.
          - "Rate each one: low, medium or high."
        response_style: |
          Write one paragraph for each finding.
          Put the worst first.

  lead:
    prompt:
      style: supervisor
      prompt_slots:
        extra: Keep at most 3 workers busy at once.

  translator:
    model: small
    prompt:
      system_prompt: Translate each message into French, and say nothing else.
