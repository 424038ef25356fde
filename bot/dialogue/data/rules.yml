version: "3.1"

rules:
  - rule: Take a complaint
    condition:
      - active_loop: null
    steps:
      - or:
          - intent: inform
          - intent: nlu_fallback
      - action: triage_form
      - active_loop: triage_form

  - rule: Advise once there is nothing more to ask
    condition:
      - active_loop: triage_form
    steps:
      - action: triage_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: action_advise

  # The rest may interrupt the form, which then carries on.
  - rule: Advise someone who has stopped answering
    steps:
      - intent: EXTERNAL_time_out
      - action: action_advise_unfinished

  - rule: Greet
    steps:
      - intent: greet
      - action: action_greet

  - rule: Answer thanks with the open question, or a reminder of the advice
    steps:
      - intent: thank
      - action: action_repeat

  - rule: Undo the last answer
    steps:
      - intent: go_back
      - action: action_go_back

  - rule: Start again
    steps:
      - intent: start_again
      - action: action_start_again

  - rule: Change the language
    steps:
      - intent: change_language
      - action: action_change_language

  - rule: Explain the question
    steps:
      - intent: explain
      - action: action_explain

  - rule: Ask for a health worker
    steps:
      - intent: ask_worker
      - action: action_call_worker

  - rule: Prescribe nothing
    steps:
      - intent: ask_medicine
      - action: action_decline_medicine

  - rule: Say again what to do
    steps:
      - intent: ask_advice
      - action: action_advise_again

  - rule: List the commands
    steps:
      - intent: list_commands
      - action: action_list_commands
