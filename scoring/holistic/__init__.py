"""Holistic marks: section 5 of Cummins, Yannakoudakis and Briscoe (2016), and further features."""
