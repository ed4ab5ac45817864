"""A form with a box for each numeric setting of a dataclass."""

from typing import Any

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QFormLayout, QWidget

from explorer.gui.widgets import explained, label
from explorer.settings import Setting, settings_of

DECIMALS = 6


class SettingBox(QDoubleSpinBox):
    """One step below the setting's range stands for None, where the setting allows it."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(decimals=0 if setting.is_whole else DECIMALS)
        explained(self, setting.meaning)
        self._setting = setting
        self.setAccessibleName(setting.title)
        self.setRange(setting.low, setting.high)
        if not setting.is_whole:
            self.setStepType(QAbstractSpinBox.StepType.AdaptiveDecimalStepType)
        if setting.default is None:
            self.setMinimum(setting.low - 10 ** -self.decimals())
            self.setSpecialValueText("Automatic")
        self.choose(setting.default)

    def textFromValue(self, value: float) -> str:
        text = self.locale().toString(value, "f", self.decimals()).replace(self.locale().groupSeparator(), "")
        return text.rstrip("0").rstrip(self.locale().decimalPoint()) if self.decimals() else text

    def choose(self, value: float | None) -> None:
        self.setValue(self.minimum() if value is None else value)

    def chosen(self) -> float | None:
        self.interpretText()
        if self.value() < self._setting.low:
            return None
        return int(self.value()) if self._setting.is_whole else self.value()


class SettingsForm(QFormLayout):
    def __init__(self, kind: type) -> None:
        super().__init__(horizontalSpacing=16, verticalSpacing=6)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.boxes = {setting.name: SettingBox(setting) for setting in settings_of(kind)}
        for setting in settings_of(kind):
            self.add(setting.title, self.boxes[setting.name])

    def add(self, title: str, field: QWidget, row: int = -1) -> None:
        name = label(title)
        name.setToolTip(field.toolTip())
        # As tall as its field, so that the two are level.
        name.setMinimumHeight(name.fontMetrics().height() + 14)
        self.insertRow(row, name, field)

    def connect_changes(self, signal: SignalInstance) -> None:
        for box in self.boxes.values():
            box.setKeyboardTracking(False)
            box.valueChanged.connect(signal)

    def values(self) -> dict[str, Any]:
        return {name: box.chosen() for name, box in self.boxes.items()}

    def show_automatic(self, settings: object) -> None:
        """Says in each box that is left on Automatic what that comes to."""
        for name, box in self.boxes.items():
            if hasattr(settings, name) and box.specialValueText() and box.value() == box.minimum():
                text = f"Automatic: {box.textFromValue(float(getattr(settings, name)))}"
                if text != box.specialValueText():
                    box.setSpecialValueText(text)

    def show_values(self, settings: object) -> None:
        for name, box in self.boxes.items():
            box.choose(getattr(settings, name))
