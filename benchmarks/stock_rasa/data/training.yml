version: "3.1"
nlu:
  - intent: complain
    examples: |
      - I have fever and a cough
      - I have a headache and body ache
      - I have loose motions and nausea
      - I have itching and back pain
  - intent: answer
    examples: |
      - 30 years female
      - 2 days
      - 0
      - 1
rules:
  - rule: Ask
    steps:
      - intent: complain
      - action: questions
      - active_loop: questions
  - rule: Advise
    condition:
      - active_loop: questions
    steps:
      - action: questions
      - active_loop: null
      - slot_was_set: [{requested_slot: null}]
      - action: action_advise
