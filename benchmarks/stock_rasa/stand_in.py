"""Rasa's own Twilio channel, changed only to send to the stand-in."""

import os

from rasa.core.channels.twilio import TwilioInput


class StandInTwilio(TwilioInput):
    def get_output_channel(self):
        output = super().get_output_channel()
        output.api.base_url = os.environ["LAKSHAN_TWILIO_API_URL"]
        return output
