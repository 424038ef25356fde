version: "3.1"
intents: [complain, answer]
actions: [validate_questions, action_advise]
forms:
  questions:
    required_slots: [patient, duration, first, second, third]
slots:
  patient:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        conditions: [{active_loop: questions, requested_slot: patient}]
  duration:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        conditions: [{active_loop: questions, requested_slot: duration}]
  first:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        conditions: [{active_loop: questions, requested_slot: first}]
  second:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        conditions: [{active_loop: questions, requested_slot: second}]
  third:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        conditions: [{active_loop: questions, requested_slot: third}]
responses:
  utter_ask_patient: [{text: "How old is the patient?"}]
  utter_ask_duration: [{text: "For how long?"}]
  utter_ask_first: [{text: "Any chills?"}]
  utter_ask_second: [{text: "Any rash?"}]
  utter_ask_third: [{text: "Any vomiting?"}]
