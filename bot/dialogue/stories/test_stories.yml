version: "3.1"

# For `lakshan rasa test`.
stories:
  - story: A greeting, a complaint, then advice
    steps:
      - user: namaste
        intent: greet
      - action: action_greet
      - user: my daughter has an earache
        intent: inform
      - action: triage_form
      - active_loop: triage_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: action_advise

  - story: A command interrupts the form, which carries on
    steps:
      - user: ghutne me dard hai
        intent: inform
      - action: triage_form
      - active_loop: triage_form
      - user: kya matlab
        intent: explain
      - action: action_explain
      - action: triage_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: action_advise
